import java.io.Serializable;
import java.lang.reflect.Array;

/** The questions to a constant Class that the compiler answers itself. */
public class ConstantClasses {
    static int bit(boolean holds, int place) { return holds ? 1 << place : 0; }

    static int ask(Object o) {
        return bit(int.class.isInstance(o), 0) | bit(void.class.isInstance(o), 1) | bit(Object.class.isInstance(o), 2)
            | bit(Serializable.class.isInstance(o), 3) | bit(int[].class.isInstance(o), 4) | bit(Object[].class.isInstance(o), 5)
            | bit(Cloneable[].class.isInstance(o), 6) | bit(Integer.class.isInstance(o), 7) | bit(int.class.isPrimitive(), 8)
            | bit(int[].class.isPrimitive(), 9) | bit(Runnable[].class.isInterface(), 10) | bit(void.class.isArray(), 11)
            | Array.getLength(Array.newInstance(int.class, 3)) << 12;
    }

    static Object asPrimitive(Object o) { return int.class.cast(o); }

    public static void main(String[] args) {
        Object[] objects = {null, 1, "text", new int[0], new int[0][], new String[0], new Object()};
        int[] answers = new int[objects.length], refusals = new int[objects.length];
        for (int i = 0; i < 70_000; i++) {
            int n = i % objects.length;
            answers[n] |= ask(objects[n]);
            try {
                asPrimitive(i < 60_000 ? null : objects[n]);
            } catch (ClassCastException e) {
                refusals[n]++;
            }
        }
        System.out.println(java.util.Arrays.toString(answers) + java.util.Arrays.toString(refusals));
    }
}
