package library;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

class Receipts {
    String forReturn(Loan loan, LocalDate returned) {
        return "Thank you. Late fee: " + lateFee(returned, loan) + " cents";
    }

    private long lateFee(LocalDate returned, Loan loan) {
        long overdue = ChronoUnit.DAYS.between(loan.dueDate(), returned) - Loan.GRACE_DAYS;
        long fee = 0;
        for (int n = 1; n <= overdue; n++) {
            fee += n <= 7 ? 25 : 50;
        }
        return Math.min(fee, 2000);
    }
}
