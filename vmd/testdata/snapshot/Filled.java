import java.util.*;

/** Compiled code stores new objects in the snapshot's, which then alone keep them alive. */
public class Filled {
    static int parameters(Class<?> c) { return c.getTypeParameters().length; }

    public static void main(String[] args) {
        for (int i = 0; i < 2000; i++) parameters(Filled.class);
        int sum = 0;
        for (int round = 0; round < 3; round++) {
            for (Class<?> c : List.of(List.class, Map.class, Set.class, HashMap.class, ArrayList.class, Comparable.class, ThreadLocal.class)) sum += parameters(c);
            System.gc();
        }
        System.out.println(sum);
    }
}
