package app;

class Handler {

    Response handle(Request request, List<String> rows) {
        Session session = sessions.lookup(request.cookie("id"));
        while (session.isLocked() && !Thread.currentThread().isInterrupted()) {
            session = sessions.awaitUnlock(session, Duration.ofSeconds(2));
        }
        int limit = session.isAdmin() ? Integer.MAX_VALUE : quota.remaining(session.user());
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
        switch (request.accepts()) {
            case JSON: return Response.ok(mapper.toJson(session.view()));
            case HTML: return Response.ok(templates.render("summary", session.view(), request.locale()));
            default: return Response.status(406).header("Vary", "Accept").build();
        }
    }
}
