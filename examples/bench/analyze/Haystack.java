import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.*;

/** Dumps a heap of about so many million objects. Usage: Haystack shop|list MILLIONS FILE */
public class Haystack {
    record Customer(String name, List<Order> orders) {}

    record Order(Customer customer, String status, Order related, long[] prices) {}

    static final class Link {
        Link next;
    }

    static final Map<Integer, Order> ORDERS = new HashMap<>();
    static Link head;

    /** Orders refer to random customers and to earlier orders, so that most objects have several owners. */
    static void shop(int objects) {
        Random random = new Random(1);
        Customer[] customers = new Customer[objects / 65];
        Arrays.setAll(customers, i -> new Customer("customer " + i, new ArrayList<>()));
        for (int i = 0; i < customers.length * 10; i++) {
            Customer customer = customers[random.nextInt(customers.length)];
            Order order = new Order(customer, "status " + i % 50, i % 4 == 0 ? ORDERS.get(random.nextInt(i + 1)) : null, new long[2]);
            customer.orders().add(order);
            ORDERS.put(i, order);
        }
    }

    static void list(int objects) {
        for (int i = 0; i < objects; i++) {
            Link link = new Link();
            link.next = head;
            head = link;
        }
    }

    public static void main(String[] args) throws Exception {
        int objects = Integer.parseInt(args[1]) * 1_000_000;
        if (args[0].equals("list")) {
            list(objects);
        } else {
            shop(objects);
        }
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[2], true);
    }
}
