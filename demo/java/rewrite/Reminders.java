package library;

import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;

class Reminders {
    String letter(List<Loan> all, LocalDate now) {
        return "Please remind: " + String.join(", ", lateReaders(all, now));
    }

    private List<String> lateReaders(List<Loan> all, LocalDate now) {
        return all.stream()
            .filter(entry -> !entry.isReturned())
            .filter(entry -> entry.dueDate().plusDays(Loan.GRACE_DAYS).isBefore(now))
            .map(entry -> entry.borrower().displayName())
            .sorted()
            .collect(Collectors.toList());
    }
}
