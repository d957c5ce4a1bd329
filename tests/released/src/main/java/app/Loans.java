package app;

class Loans {

    List<String> overdueBorrowers(List<Loan> loans, LocalDate today) {
        List<String> names = new ArrayList<>();
        for (Loan loan : loans) {
            if (!loan.isReturned() && loan.dueDate().plusDays(GRACE_DAYS).isBefore(today)) {
                names.add(loan.borrower().displayName());
            }
        }
        Collections.sort(names);
        return names;
    }
}
