import java.lang.reflect.InvocationTargetException;
import java.net.*;
import java.nio.file.Path;

/** For each jar: loads its classes C0, C1 and so on, calls T.run, and prints how that went. */
public class Load {
    public static void main(String[] jars) throws Exception {
        for (String jar : jars) {
            var loader = new URLClassLoader(new URL[] {Path.of(jar).toUri().toURL()});
            try {
                for (int i = 0; loader.findResource("C" + i + ".class") != null; i++) loader.loadClass("C" + i);
                System.out.println(loader.loadClass("T").getMethod("run").invoke(null));
            } catch (InvocationTargetException | LinkageError e) {
                System.out.println((e.getCause() == null ? e : e.getCause()).toString().lines().findFirst().get());
            }
        }
    }
}
