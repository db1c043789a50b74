import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Set;

/**
 * A Java agent that retransforms the program's classes, a few at a time, and some of the library's. Only Math has its
 * turn again and again, since a stack trace loses its lines once a later version is replaced, as on HotSpot.
 */
public class Retransformer extends Companion implements ClassFileTransformer {
    private static final Class<?>[] LIBRARY = {
        String.class, StringBuilder.class, Integer.class, ArrayList.class, HashMap.class, Thread.class,
    };
    private static final int CLASSES_PER_ROUND = 2;
    static Retransformer running;

    private final Instrumentation instrumentation;
    private final Set<Class<?>> changed = new HashSet<>();
    private final ClassLoader application = ClassLoader.getSystemClassLoader();

    private Retransformer(Instrumentation instrumentation) {
        super("retransformer");
        this.instrumentation = instrumentation;
    }

    public static void premain(String options, Instrumentation instrumentation) throws Exception {
        running = new Retransformer(instrumentation);
        instrumentation.addTransformer(running, true);
        running.begin();
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        return old == null ? null : bytes.clone();
    }

    @Override
    void work(int round) throws Exception {
        retransform(Math.class);
        if (round < LIBRARY.length) {
            retransform(LIBRARY[round]);
        }
        int left = CLASSES_PER_ROUND;
        Class<?>[] initiated = instrumentation.getInitiatedClasses(application);
        if (initiated == null) {
            return; // the VM is ending
        }
        for (Class<?> loaded : initiated) {
            if (left > 0 && loaded.getClassLoader() == application && changed.add(loaded)) {
                retransform(loaded);
                left--;
            }
        }
    }

    private void retransform(Class<?> next) throws Exception {
        try {
            if (instrumentation.isModifiableClass(next)) {
                instrumentation.retransformClasses(next);
            }
        } catch (LinkageError | InternalError e) {
            return; // the class cannot be linked, or its initialiser has failed
        }
    }
}
