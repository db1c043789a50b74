// flags: -Xss1g -Dsun.reflect.inflationThreshold=2000000000
// Recursion through reflection ends in StackOverflowError, however large the stack.
import java.lang.reflect.*;

public class DeepUpcalls {
    static Method self;
    static int depth;

    public static boolean descend() throws Exception {
        try {
            return ++depth > 400_000 || (Boolean) self.invoke(null);
        } catch (StackOverflowError | InvocationTargetException e) {
            return depth > 10_000;
        }
    }

    public static void main(String[] args) throws Exception {
        self = DeepUpcalls.class.getMethod("descend");
        System.out.println(descend());
    }
}
