import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.jar.JarFile;

/** The rest of Instrumentation: what a transformer sees, one that throws, sizes, lists and search paths. */
public class Watching implements ClassFileTransformer {
    @Override
    public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old, ProtectionDomain domain,
            byte[] bytes) {
        if (name.equals("java/util/concurrent/Phaser") || name.equals("java/util/regex/Pattern$Branch")
                || name.equals("Thrown")) {
            System.out.println(String.join(" ", name, module.getName(), loader == null ? "boot" : loader.getName()));
            throw new IllegalStateException();
        }
        return null;
    }

    public static void main(String[] args) throws Exception {
        Instrumentation instrumentation = Agent.instrumentation;
        Watching watcher = new Watching();
        instrumentation.addTransformer(watcher);
        System.out.println(new java.util.concurrent.Phaser().getPhase() + " " + "b".matches("a|b"));
        System.out.println(new Thrown().getClass());
        instrumentation.removeTransformer(watcher);

        System.out.println(instrumentation.getObjectSize(new long[5]) + " " + instrumentation.getObjectSize(watcher));
        System.out.println(Arrays.asList(instrumentation.getAllLoadedClasses()).contains(Thrown.class));
        System.out.println(Arrays.asList(instrumentation.getInitiatedClasses(null)).contains(Thrown.class));

        instrumentation.appendToBootstrapClassLoaderSearch(jarOf("AtBoot"));
        instrumentation.appendToSystemClassLoaderSearch(jarOf("AtLast"));
        System.out.println(Class.forName("AtBoot").getClassLoader());
        System.out.println(Class.forName("AtLast").getClassLoader().getName());
    }

    /** Returns a jar with Thrown under another name. */
    static JarFile jarOf(String name) throws Exception {
        return Agent.jarOf(name, Agent.replace(Agent.bytesOf(Thrown.class), "Thrown", name));
    }
}

class Thrown {}
