import java.util.*;

/** Compiled code stores new objects in the snapshot's, which then alone keep them alive. */
public class Filled {
    public static void main(String[] args) {
        int sum = 0;
        for (int round = 0; round < 3; round++) {
            for (Class<?> c : List.of(List.class, Map.class, Set.class, HashMap.class, ArrayList.class, Comparable.class, ThreadLocal.class)) sum += c.getTypeParameters().length;
            System.gc();
        }
        System.out.println(sum);
    }
}
