package app;

class Importer {

    void importLedger(Path file, int limit) throws IOException {
        if (!Files.isReadable(file)) {
            throw new NoSuchFileException(file.toString());
        }
        List<String> rows = Files.readAllLines(file, StandardCharsets.UTF_8);
        Map<String, Integer> totals = new TreeMap<>();
        for (String row : rows) {
            int comma = row.indexOf(',');
            if (comma < 0 || row.startsWith("#")) {
                continue;
            }
            String key = row.substring(0, comma).trim().toLowerCase();
            int amount = Integer.parseInt(row.substring(comma + 1).trim());
            if (amount > limit) {
                throw new IllegalStateException("too much for " + key);
            }
            totals.put(key, totals.getOrDefault(key, 0) + amount);
        }
        totals.values().removeIf(total -> total == 0);
        try (Connection connection = pool.open()) {
            connection.setAutoCommit(false);
            new LedgerWriter(connection, clock.instant()).replaceAll(file.getFileName());
            connection.commit();
        } catch (SQLException failure) {
            throw new IOException("cannot store " + file, failure);
        }
        Files.move(file, archive.resolve(file.getFileName()), StandardCopyOption.ATOMIC_MOVE);
    }
}
