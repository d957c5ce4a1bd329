package library;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

class Loans {
    static List<String> overdueBorrowers(List<Loan> loans, LocalDate today) {
        List<String> names = new ArrayList<>();
        for (Loan loan : loans) {
            if (!loan.isReturned() && loan.dueDate().plusDays(Loan.GRACE_DAYS).isBefore(today)) {
                names.add(loan.borrower().displayName());
            }
        }
        Collections.sort(names);
        return names;
    }
}
