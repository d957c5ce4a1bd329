package app;

class Golden extends Ledger implements Comparable<Golden> {
    private static final Function<String, String> SLUG = text -> text.trim().toLowerCase(Locale.ROOT).replace(' ', '-');

    static { REGISTRY.put("golden", Golden::new); }

    Golden(String name, final int limit) {
        super(name);
        this.name = Objects.requireNonNull(name, "name");
        this.limit = limit < 0 ? 0x7f : limit;
    }

    List<String> overdue(List<Loan> loans, LocalDate today) {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < loans.size(); i++) {
            Loan loan = loans.get(i);
            LOG.debug("looking at {}", loan);
            if (!loan.isReturned() && loan.dueDate().plusDays(GRACE_DAYS).isBefore(today)) {
                names.add(loan.borrower().displayName());
            }
        }
        Collections.sort(names);
        return names;
    }

    List<String> late(List<Loan> all, LocalDate now) {
        return all.stream()
            .filter(entry -> !entry.isReturned())
            .filter(entry -> entry.dueDate().plusDays(GRACE_DAYS).isBefore(now))
            .map(Loan::borrower)
            .map(Reader::displayName)
            .sorted()
            .toList();
    }

    long maxLong(long[] values) {
        long best = values[0];
        for (long value : values) { if (value > best) { best = value; } }
        return best;
    }

    int minInt(int[] values) {
        int best = values[0];
        for (int value : values) { if (value < best) { best = value; } }
        return best;
    }

    @Override
    public synchronized int compareTo(Golden other) {
        try (var lock = locks.open(other.name)) {
            return switch (other.kind()) {
                case FIRST, SECOND -> (int) Math.signum(weight * 1.5e3 - other.weight);
                default -> other.owner instanceof Reader reader ? reader.rank() >>> 2 : 'é';
            };
        } catch (IOException | TimeoutException failure) {
            catalog.print(failure);
            throw new IllegalStateException("""
                cannot compare
                """, failure);
        }
    }

    Runnable closer(Queue<Loan> open) {
        return new Runnable() {
            public void run() {
                do { setCount(getCount() - 1); } while (open.poll() != null && count-- > 0);
            }
        };
    }
}
