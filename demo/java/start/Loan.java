package library;

import java.time.LocalDate;

record Loan(Borrower borrower, LocalDate dueDate, boolean isReturned) {
    static final int GRACE_DAYS = 3;

    record Borrower(String displayName) {}
}
