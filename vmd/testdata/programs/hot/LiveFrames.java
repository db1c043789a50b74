// flags: --add-opens=java.base/java.lang=ALL-UNNAMED
// The library's walker of live frames shows the locals and operands that a frame still needs, compiled or not.
import java.lang.reflect.Method;
import java.util.*;

public class LiveFrames {
    static final Set<String> seen = new TreeSet<>();

    static Object call(String type, String name, Object target) throws Exception {
        Method m = Class.forName("java.lang.LiveStackFrame" + type).getDeclaredMethod(name);
        m.setAccessible(true);
        return m.invoke(target);
    }

    static long primitive(Object slot) throws Exception {
        return (long) call("$PrimitiveSlot", "longValue", slot);
    }

    static int look(boolean wanted) throws Exception {
        if (!wanted) return 0;
        StackWalker walker = (StackWalker) call("", "getStackWalker", null);
        Object frame = walker.walk(s -> s.filter(f -> f.getMethodName().equals("work")).findFirst().get());
        Object[] locals = (Object[]) call("", "getLocals", frame), stack = (Object[]) call("", "getStack", frame);
        seen.add(locals.length + " locals: " + locals[0] + " " + (int) primitive(locals[1]) + " " + primitive(locals[3])
                + " " + Double.longBitsToDouble(primitive(locals[6])) + " " + locals[7]);
        seen.add("operands: " + stack[0] + " " + (int) primitive(stack[1]) + " " + (int) primitive(stack[2]));
        return 1;
    }

    static int sum(String text, int a, int b, int c) {
        return text.length() + a + b + c;
    }

    static double work(String text, int small, long large, boolean wanted) throws Exception {
        double half = small / 2.0;
        Object nothing = wanted && small > 0 ? text : null;
        int result = sum(text, 42, small, look(wanted));
        return result + text.length() + small + large + half + (nothing == null ? 0 : 1);
    }

    public static void main(String[] args) throws Exception {
        double total = 0;
        for (int i = 0; i < 400_000; i++) total += work("marker", -7, 1L << 33, i % 2000 == 0);
        seen.forEach(System.out::println);
        System.out.println(total);
    }
}
