import java.lang.instrument.ClassFileTransformer;

/**
 * When an agent first changes a class of java.base, the library lets that module read the agent's. It loads WeakPairMap
 * for that, which may be changed too, and then calls the agent at once.
 */
public class Calling {
    public static void main(String[] args) throws Exception {
        String twin = "ObjectsOfTheAgent";
        byte[] bytes = ClassLoader.getSystemResourceAsStream(twin + ".class").readAllBytes();
        Agent.instrumentation.appendToBootstrapClassLoaderSearch(Agent.jarOf(twin, bytes));
        ClassFileTransformer map = new Transforming.Replacer("java/lang/WeakPairMap", "java/util/Objects", twin);
        Agent.instrumentation.addTransformer(map);
        Agent.instrumentation.retransformClasses(Void.class);
        Agent.instrumentation.removeTransformer(map);
        System.out.println(Object.class.getModule().canRead(Calling.class.getModule()));
    }
}
