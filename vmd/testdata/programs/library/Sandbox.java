// until: 21
// flags: -Djava.security.manager=allow

import java.io.*;
import java.lang.invoke.*;
import java.lang.management.ManagementFactory;
import java.net.*;
import java.security.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Supplier;

/** A security manager stops an untrusted class by every route, and lets privileged code through. */
@SuppressWarnings("removal")
public class Sandbox {
    public interface Step { Object run() throws Throwable; }

    public static String secret() { return System.getProperty("user.home") != null ? "read" : null; }
    public static String privileged() { return AccessController.doPrivileged((PrivilegedAction<String>) Sandbox::secret); }
    public static String limited(String key) {
        return AccessController.doPrivileged((PrivilegedAction<String>) Sandbox::secret, null, new PropertyPermission(key, "read"));
    }
    public static String within(AccessControlContext context) { return AccessController.doPrivileged((PrivilegedAction<String>) Sandbox::secret, context); }
    public static Callable<String> trustedTask() { return Sandbox::secret; }

    public static class Untrusted implements Supplier<Map<String, Step>> {
        public Map<String, Step> get() {
            var steps = new LinkedHashMap<String, Step>();
            steps.put("granted", () -> System.getProperty("granted", "unset"));
            steps.put("property", () -> System.getProperty("user.home"));
            steps.put("file", () -> new FileOutputStream("made"));
            steps.put("socket", () -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
            steps.put("process", () -> new ProcessBuilder("true").start());
            steps.put("exit", () -> { System.exit(3); return null; });
            steps.put("remove", () -> { System.setSecurityManager(null); return null; });
            steps.put("loader", () -> new URLClassLoader(new URL[0]));
            steps.put("library", () -> { System.loadLibrary("zip"); return null; });
            steps.put("members", () -> String.class.getDeclaredFields());
            steps.put("package", () -> Class.forName("sun.misc.Unsafe"));
            steps.put("bean", () -> ManagementFactory.getThreadMXBean().getAllThreadIds());
            steps.put("through trusted code", () -> secret());
            steps.put("privileged", () -> privileged());
            steps.put("limited", () -> limited("user.home"));
            steps.put("too limited", () -> limited("user.dir"));
            steps.put("own privilege", () -> AccessController.doPrivileged((PrivilegedAction<String>) () -> secret()));
            steps.put("saved context", () -> within(AccessController.getContext()));
            steps.put("reflection", () -> Sandbox.class.getMethod("secret").invoke(null));
            steps.put("privilege by reflection", () -> AccessController.class.getMethod("doPrivileged", PrivilegedAction.class).invoke(null, (PrivilegedAction<String>) Sandbox::secret));
            steps.put("handle", () -> MethodHandles.lookup().findStatic(Sandbox.class, "secret", MethodType.methodType(String.class)).invoke());
            steps.put("method reference", Sandbox::secret);
            steps.put("inherited by a thread", () -> { var task = new FutureTask<>(trustedTask()); new Thread(task).start(); return task.get(); });
            return steps;
        }
    }

    static class Loader extends ClassLoader {
        final ProtectionDomain domain;

        Loader() {
            var permissions = new Permissions();
            permissions.add(new PropertyPermission("granted", "read"));
            domain = new ProtectionDomain(null, permissions);
        }

        Class<?> define(String name) throws IOException {
            byte[] bytes = getResourceAsStream(name + ".class").readAllBytes();
            return defineClass(name, bytes, 0, bytes.length, domain);
        }
    }

    static class Manager extends SecurityManager {
        Object callers() { return Arrays.asList(getClassContext()); }
    }

    public static void main(String[] args) throws Exception {
        @SuppressWarnings("unchecked")
        var untrusted = (Supplier<Map<String, Step>>) new Loader().define("Sandbox$Untrusted").getConstructor().newInstance();
        Policy.setPolicy(new Policy() {
            @Override public boolean implies(ProtectionDomain domain, Permission permission) { return true; }
        });
        Manager manager = new Manager();
        System.setSecurityManager(manager);
        System.out.println(secret() + " " + manager.callers());
        untrusted.get().forEach((name, step) -> {
            try {
                System.out.println(name + ": " + step.run());
            } catch (Throwable e) {
                System.out.println(name + ": " + (e.getCause() == null ? e : e.getCause()));
            }
        });
    }
}
