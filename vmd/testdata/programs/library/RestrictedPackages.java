// until: 21
// flags: -Djava.security.manager=allow

import java.security.*;

/** The VM asks the security manager about each class that code names, though the code's loader does not. */
public class RestrictedPackages {
    public static class Guest implements Runnable {
        public void run() {
            System.out.println(java.util.ArrayList.class);
            try {
                System.out.println(java.util.zip.CRC32[].class);
            } catch (SecurityException e) {
                System.out.println("refused: " + e.getMessage());
            }
        }
    }

    static class Direct extends ClassLoader {
        Direct() {
            super(null);
        }

        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length, new ProtectionDomain(null, new Permissions()));
        }
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws Exception {
        byte[] bytes = RestrictedPackages.class.getResourceAsStream("RestrictedPackages$Guest.class").readAllBytes();
        Runnable guest = (Runnable) new Direct().define(bytes).getConstructor().newInstance();
        String restricted = "java.util.zip";
        SecurityException refusal = new SecurityException(restricted);
        restricted.equals(""); // so that the manager names no class for the first time
        System.setSecurityManager(new SecurityManager() {
            public void checkPermission(Permission permission) {}

            public void checkPackageAccess(String name) {
                if (name.equals(restricted)) throw refusal;
            }
        });
        guest.run();
    }
}
