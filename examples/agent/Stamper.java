import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.*;
import java.security.ProtectionDomain;

/**
 * An agent that writes a number into the constant that Label returns. Its main method shows that.
 * jar cfm stamper.jar manifest.txt Stamper*.class && govmd -javaagent:stamper.jar Stamper
 */
public class Stamper implements ClassFileTransformer {
    static final String BLANK = "stamp ????????";

    public static class Label {
        public static String text() {
            return BLANK;
        }
    }

    static Instrumentation vm;
    static volatile int stamp;

    public static void premain(String options, Instrumentation instrumentation) {
        vm = instrumentation;
        vm.addTransformer(new Stamper(), true);
    }

    @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
        if (!"Stamper$Label".equals(name)) return null;
        String stamped = new String(file, ISO_8859_1).replace(BLANK, String.format("stamp %08d", stamp));
        return stamped.getBytes(ISO_8859_1);
    }

    /** Gives Label the next number, and retransforms a class that uses it too. */
    public static synchronized void restamp(Class<?> user) throws UnmodifiableClassException {
        stamp++;
        vm.retransformClasses(Label.class, user);
    }

    public static void main(String[] args) throws UnmodifiableClassException {
        System.out.println(Label.text());
        restamp(Stamper.class);
        System.out.println(Label.text());
    }
}
