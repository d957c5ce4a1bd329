"""A small shop with the kinds of duplication that a scan has to put in order."""

from string import Template

QUERY = Template("""
    public List<Order> $name(Customer customer) throws SQLException {
        List<Order> orders = new ArrayList<>();
        try (PreparedStatement query = connection.prepareStatement(BY_STATUS)) {
            query.setLong(1, customer.id());
            query.setString(2, "$status");
            query.setMaxRows($most);
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    orders.add(Order.from(rows));
                }
            }
        }
        orders.sort(Comparator.comparing(Order::placedAt).reversed());
        return orders;
    }
""")
TOTAL = Template("""
    $modifiers BigDecimal $name(List<Item> items) {
        BigDecimal $total = BigDecimal.ZERO;
        for (Item item : items) {
            if (item.isCancelled() || item.quantity() <= 0) {
                continue;
            }
            BigDecimal line = item.price().multiply(BigDecimal.valueOf(item.quantity()));$more
            $total = $total.add(line.subtract(item.discount()));
        }
        return $total.setScale(2, RoundingMode.$rounding);
    }
""")
SLUG = """
    private String slugOf(String title) {
        StringBuilder slug = new StringBuilder();
        for (char letter : title.trim().toLowerCase(Locale.ROOT).toCharArray()) {
            if (Character.isLetterOrDigit(letter)) {
                slug.append(letter);
            } else if (slug.length() > 0 && slug.charAt(slug.length() - 1) != '-') {
                slug.append('-');
            }
        }
        return slug.toString();
    }
"""


def query(name, status, most):
    return QUERY.substitute(name=name, status=status, most=most)


def total(name, modifiers="private", total="sum", rounding="HALF_UP", more=""):
    return TOTAL.substitute(name=name, modifiers=modifiers, total=total, rounding=rounding, more=more)


def shop_path(name):
    """From a name such as `orders.Cart`."""
    return f"src/main/java/shop/{name.replace('.', '/')}.java"


def shop_class(name, *members):
    package, _, simple = name.rpartition(".")
    imports = "".join(f"import {each}.*;\n" for each in ("java.math", "java.sql", "java.util", "shop.core"))
    return f"package shop.{package};\n\n{imports}\npublic class {simple} {{\n{''.join(members)}}}\n"


SHOP = {
    "orders.Orders": [
        query("findOpenOrders", "OPEN", 50),
        query("findShippedOrders", "SHIPPED", 200),
        query("findReturnedOrders", "RETURNED", 20),
    ],
    "orders.Cart": [total("subtotal", total="amount")],
    "billing.Invoice": [total("netTotal", rounding="HALF_EVEN")],
    "billing.Refund": [total("refundable", more="\n            line = line.min(item.paid());")],
    "core.Prices": [total("totalOf", "public static")],
    "catalog.Brands": [SLUG],
    "catalog.Products": [SLUG],
}


ITEM = """package shop.core;

import java.math.BigDecimal;

public record Item(BigDecimal price, int quantity, BigDecimal discount, BigDecimal paid, boolean isCancelled) {}
"""


def write_shop(repo, **instead):
    repo.write(shop_path("core.Item"), ITEM)
    repo.write(".clonegate.toml", "threshold = 0.5\n")  # siblings that differ in their literals are a close call
    for name, members in (SHOP | instead).items():
        repo.write(shop_path(name), shop_class(name, *members))
