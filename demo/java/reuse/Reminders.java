package library;

import java.time.LocalDate;
import java.util.List;

class Reminders {
    String letter(List<Loan> all, LocalDate now) {
        return "Please remind: " + String.join(", ", Loans.overdueBorrowers(all, now));
    }
}
