package library;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

class Fines {
    static String notice(Loan loan, LocalDate today) {
        return loan.borrower().displayName() + " owes " + centsOwed(loan, today) + " cents";
    }

    private static long centsOwed(Loan loan, LocalDate today) {
        long daysLate = ChronoUnit.DAYS.between(loan.dueDate(), today) - Loan.GRACE_DAYS;
        long cents = 0;
        for (int day = 1; day <= daysLate; day++) {
            cents += day <= 7 ? 25 : 50;
        }
        return Math.min(cents, 2000);
    }
}
