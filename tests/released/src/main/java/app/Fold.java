package app;

class Fold {

    static List<String> fold(String prose, int columns) {
        List<String> rows = new ArrayList<>();
        StringBuilder row = new StringBuilder();
        for (String piece : prose.trim().split(" +")) {
            if (row.length() > 0 && row.length() + piece.length() + 1 > columns) {
                rows.add(row.toString());
                row.setLength(0);
            }
            if (row.length() > 0) {
                row.append(' ');
            }
            row.append(piece);
        }
        rows.add(row.toString());
        return rows;
    }
}
