import java.util.*;
import java.util.concurrent.*;

/** A small shop to look into. It prints "ready", and ends with its input. */
public class Shop {
    enum State { OPEN, PAID }

    static class User {
        final String name;

        User(String name) { this.name = name; }
    }

    static class Cart {
        final User user;
        final State state;
        final Long count;
        final double price;
        final List<String> items = new ArrayList<>();

        Cart(User user, int i) {
            this.user = user;
            state = i % 4 == 0 ? State.PAID : State.OPEN;
            count = (long) i;
            price = i / 2.0;
            for (int item = 0; item < i % 3; item++) items.add("item-" + item);
        }
    }

    static final User ANN = new User("ann"), BOB = new User("=bob\n<b>");
    static final Map<String, Cart> CARTS = new TreeMap<>();
    /** Makes the dump large enough to get an index. */
    static final byte[] BALLAST = new byte[9 << 20];

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 12; i++) CARTS.put("cart-" + i, new Cart(i < 8 ? ANN : i < 11 ? BOB : null, i));
        Deque<Integer> pending = new ArrayDeque<>(List.of(7, 8));
        System.out.println("ready");
        while (System.in.read() >= 0) {}
        System.exit(pending.size() - 2);
    }
}
