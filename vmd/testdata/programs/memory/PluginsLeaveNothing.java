import java.lang.ref.WeakReference;
import java.util.*;
import java.util.function.*;

/** What the VM remembers for a lasting class must not keep a plug-in that was on the stack, or was passed to it. */
public class PluginsLeaveNothing {
    /** Defines one class anew, and hides another. */
    static class Own extends ClassLoader {
        final String own;

        Own(Class<?> own) { this.own = own.getName(); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.endsWith("$Absent")) throw new ClassNotFoundException(name);
            if (!name.equals(own)) return super.loadClass(name, resolve);
            try (var in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }

        @SuppressWarnings("unchecked") <T> T make() throws Exception { return (T) loadClass(own).getConstructor().newInstance(); }
    }

    public static class Plugin implements Consumer<Consumer<Object>> {
        public void accept(Consumer<Object> host) { host.accept(this); }

        @Override public int hashCode() { return 7; }
    }

    public static class Absent {}

    public static class NeedsAbsent implements Runnable {
        public void run() { new Absent(); }
    }

    static class Broken {
        static int value = Integer.parseInt("none");
    }

    static String failure(Runnable action) {
        try {
            action.run();
            return "none";
        } catch (LinkageError e) {
            return e + ", caused by " + e.getCause();
        }
    }

    static int sum;

    @SuppressWarnings("unchecked") static void callOften(Object plugin) {
        for (int i = 0; i < 200_000; i++) {
            sum += plugin.hashCode();
            ((Consumer<Consumer<Object>>) plugin).accept(same -> sum++);
        }
    }

    /** The accessor that JDK 17 generates must find the plug-in without asking its loader, which would define it twice. */
    static void reflectOften(Object plugin) {
        try {
            var method = plugin.getClass().getMethod("hashCode");
            for (int i = 0; i < 50; i++) sum += (int) method.invoke(plugin);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static WeakReference<ClassLoader> runPlugin(Consumer<Object> host) throws Exception {
        var loader = new Own(Plugin.class);
        loader.<Consumer<Consumer<Object>>>make().accept(host);
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        Runnable needsAbsent = new Own(NeedsAbsent.class).make(), needsBroken = () -> sum += Broken.value;
        var uses = new LinkedHashMap<String, Consumer<Object>>();
        uses.put("failed resolution", plugin -> System.out.println(failure(needsAbsent)));
        uses.put("failed initialisation", plugin -> System.out.println(failure(needsBroken)));
        uses.put("linking", plugin -> sum += ((Supplier<String>) () -> "a" + sum + plugin).get().length());
        uses.put("stack walk", plugin -> sum += StackWalker.getInstance().walk(frames -> frames.toList()).size());
        uses.put("array", plugin -> sum += Arrays.copyOf((Object[]) java.lang.reflect.Array.newInstance(plugin.getClass(), 1), 2).length);
        uses.put("reflection", PluginsLeaveNothing::reflectOften);
        uses.put("hot calls", PluginsLeaveNothing::callOften);
        var loaders = new LinkedHashMap<String, WeakReference<ClassLoader>>();
        for (var use : uses.entrySet()) loaders.put(use.getKey(), runPlugin(use.getValue()));
        for (int i = 0; i < 20 && loaders.values().stream().anyMatch(loader -> !loader.refersTo(null)); i++) {
            System.gc();
            Thread.sleep(10 * i); // a compilation in progress may hold a class
        }
        loaders.forEach((name, loader) -> System.out.println(name + ": " + (loader.refersTo(null) ? "unloaded" : "kept")));
        System.out.println(failure(needsAbsent));
        System.out.println(failure(needsBroken));
    }
}
