package app;

class Reminders {

    List<String> lateReaders(List<Loan> all, LocalDate now) {
        return all.stream()
            .filter(entry -> !entry.isReturned())
            .filter(entry -> entry.dueDate().plusDays(GRACE_DAYS).isBefore(now))
            .map(entry -> entry.borrower().displayName())
            .sorted()
            .collect(Collectors.toList());
    }
}
