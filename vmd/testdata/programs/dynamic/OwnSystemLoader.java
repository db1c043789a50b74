// flags: -Djava.system.class.loader=OwnSystemLoader$Loader -Xshare:off
/** A system class loader is asked once for the main class, so it may define that without looking for it first. */
public class OwnSystemLoader {
    public static class Loader extends java.net.URLClassLoader {
        public Loader(ClassLoader parent) { super(new java.net.URL[0], parent); }

        /** A Java agent needs this. */
        void appendToClassPathForInstrumentation(String jar) throws java.net.MalformedURLException {
            addURL(new java.io.File(jar).toURI().toURL());
        }

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.equals("OwnSystemLoader")) return super.loadClass(name);
            System.out.println("asked");
            try (var in = getResourceAsStream("OwnSystemLoader.class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static void main(String[] args) {
        System.out.println(OwnSystemLoader.class.getClassLoader() == ClassLoader.getSystemClassLoader());
    }
}
