"""Java methods for tests. The unprefixed ones do unrelated jobs."""

import re

WRAP = """
    static List<String> wrap(String text, int width) {
        List<String> lines = new ArrayList<>();
        StringBuilder line = new StringBuilder();
        for (String word : text.trim().split(" +")) {
            if (line.length() > 0 && line.length() + word.length() + 1 > width) {
                lines.add(line.toString());
                line.setLength(0);
            }
            if (line.length() > 0) {
                line.append(' ');
            }
            line.append(word);
        }
        lines.add(line.toString());
        return lines;
    }
"""
CHECKSUM = """
    static boolean passesLuhn(String digits) {
        int sum = 0;
        boolean doubled = false;
        for (int i = digits.length() - 1; i >= 0; i--) {
            int digit = digits.charAt(i) - '0';
            if (doubled) {
                digit = digit > 4 ? digit * 2 - 9 : digit * 2;
            }
            sum += digit;
            doubled = !doubled;
        }
        return sum % 10 == 0;
    }
"""
RETRY = """
    <T> T withRetries(Callable<T> task, int attempts) throws Exception {
        long pause = 50;
        for (int attempt = 1; ; attempt++) {
            try {
                return task.call();
            } catch (TimeoutException failure) {
                if (attempt >= attempts) {
                    throw failure;
                }
                Thread.sleep(pause);
                pause = Math.min(pause * 2, 5000);
            }
        }
    }
"""
OVERDUE = """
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
"""
REWRITTEN_OVERDUE = """
    List<String> lateReaders(List<Loan> all, LocalDate now) {
        return all.stream()
            .filter(entry -> !entry.isReturned())
            .filter(entry -> entry.dueDate().plusDays(GRACE_DAYS).isBefore(now))
            .map(entry -> entry.borrower().displayName())
            .sorted()
            .collect(Collectors.toList());
    }
"""
TINY = "\n    int size() { return count; }\n"


def renamed(code, **names):
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), code)


RENAMED_WRAP = renamed(WRAP, wrap="fold", text="prose", width="columns", lines="rows", line="row", word="piece")
EDITED_WRAP = RENAMED_WRAP.replace("        for (", "        Objects.requireNonNull(prose);\n        for (")
