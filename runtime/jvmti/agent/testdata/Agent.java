import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;

/** The agent of these programs. A class's other versions are classes whose names have the same length. */
public class Agent {
    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
        if ("throw".equals(options)) {
            throw new IllegalStateException("as asked");
        } else if ("list".equals(options)) {
            for (Class<?> c : given.getAllLoadedClasses()) {
                System.out.println(c.getName());
            }
        }
    }

    public static void agentmain(String options, Instrumentation given) {
        System.out.println("agentmain " + options + " " + given.isRetransformClassesSupported());
        instrumentation = given;
    }

    static byte[] bytesOf(Class<?> c) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(c.getName().replace('.', '/') + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static JarFile jarOf(String className, byte[] bytes) throws IOException {
        Path path = Path.of(className + " classes.jar").toAbsolutePath();
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(path))) {
            out.putNextEntry(new JarEntry(className + ".class"));
            out.write(bytes);
        }
        return new JarFile(path.toFile());
    }

    static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    static byte[] replace(byte[] bytes, String from, String to) {
        return text(bytes).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }

    static ClassDefinition as(Class<?> target, Class<?> version) {
        return new ClassDefinition(target, replace(bytesOf(version), version.getName(), target.getName()));
    }

    static void redefine(ClassDefinition... definitions) {
        try {
            instrumentation.redefineClasses(definitions);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns where the bytecode of a method, given by its name and descriptor, begins in a class file. */
    static int codeOf(byte[] file, String method) {
        ByteBuffer in = ByteBuffer.wrap(file).position(8);
        String[] texts = new String[in.getChar()];
        for (int i = 1; i < texts.length; i++) {
            int tag = in.get();
            int size = switch (tag) {
                case 1 -> in.getChar();
                case 5, 6 -> 8;
                case 7, 8, 16 -> 2;
                case 15 -> 3;
                default -> 4;
            };
            texts[i] = new String(file, in.position(), size, StandardCharsets.ISO_8859_1);
            skip(in, size);
            i += tag == 5 || tag == 6 ? 1 : 0;
        }
        skip(in, 6);
        skip(in, 2 * in.getChar());
        for (int table = 0; table < 2; table++) {
            for (int members = in.getChar(); members > 0; members--) {
                skip(in, 2);
                boolean found = method.equals(texts[in.getChar()] + texts[in.getChar()]);
                for (int attributes = in.getChar(); attributes > 0; attributes--) {
                    if (texts[in.getChar()].equals("Code") && found) {
                        return in.position() + 12;
                    }
                    skip(in, in.getInt());
                }
            }
        }
        throw new IllegalArgumentException(method);
    }

    private static void skip(ByteBuffer in, int count) {
        in.position(in.position() + count);
    }
}
