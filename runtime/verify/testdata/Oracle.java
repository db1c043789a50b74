import java.io.*;
import java.lang.invoke.MethodHandles;
import java.util.*;

/**
 * Defines and links, without running it, each class in a file of length-prefixed classes.
 * Prints a line for each: the error's class, its message with \\n for a new line, and the classes that were loaded.
 */
public class Oracle extends ClassLoader {
    final Set<String> loaded = new TreeSet<>();

    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        loaded.add(name.replace('.', '/'));
        return super.loadClass(name, resolve);
    }

    Throwable link(byte[] bytes) {
        try {
            Class<?> c = defineClass(null, bytes, 0, bytes.length);
            MethodHandles.privateLookupIn(c, MethodHandles.lookup()).findStaticGetter(c, "no such field", int.class);
            throw new AssertionError();
        } catch (NoSuchFieldException e) {
            return null;
        } catch (IllegalAccessException e) {
            return e.getCause() == null ? e : e.getCause();
        } catch (LinkageError | RuntimeException e) {
            return e;
        }
    }

    public static void main(String[] args) throws IOException {
        try (var in = new DataInputStream(new BufferedInputStream(new FileInputStream(args[0])));
             var out = new PrintStream(new BufferedOutputStream(System.out), false, "UTF-8")) {
            while (in.available() > 0) {
                var loader = new Oracle();
                Throwable e = loader.link(in.readNBytes(in.readInt()));
                String verdict = e == null ? "\t" : e.getClass().getName().replace('.', '/') + "\t" + line(e.getMessage());
                out.println(verdict + "\t" + line(String.join(" ", loader.loaded)));
            }
        }
    }

    static String line(String text) { return String.valueOf(text).replace("\n", "\\n").replace('\t', ' '); }
}
