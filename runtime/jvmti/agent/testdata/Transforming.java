import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;

/** The order of transformers, and the bytes from which a retransformation starts. */
public class Transforming {
    record Replacer(String className, String from, String to) implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            return className.equals(name) ? Agent.replace(bytes, from, to) : null;
        }
    }

    public static void main(String[] args) throws Exception {
        Instrumentation instrumentation = Agent.instrumentation;
        ClassFileTransformer second = new Replacer("Word", "<1--", "<12-");
        instrumentation.addTransformer(second, true);
        instrumentation.addTransformer(new Replacer("Word", "<---", "<1--"), false);
        System.out.println(Word.get());
        instrumentation.addTransformer(new Replacer("Word", "->", "3>"), true);
        instrumentation.retransformClasses(Word.class);
        System.out.println(Word.get());
        instrumentation.removeTransformer(second);
        instrumentation.retransformClasses(Word.class, Word.class);
        System.out.println(Word.get());
        instrumentation.redefineClasses(new ClassDefinition(Word.class, Agent.bytesOf(Word.class)));
        System.out.println(Word.get());

        instrumentation.addTransformer(new Replacer("Broken", "()V", "()?"));
        try {
            new Broken();
        } catch (ClassFormatError e) {
            System.out.println(e.getClass());
        }

        Module sql = java.sql.Date.class.getModule();
        System.out.println(sql.canRead(Transforming.class.getModule()));
        instrumentation.addTransformer(new Replacer("java/sql/Timestamp", "null string", "NULL STRING"));
        try {
            java.sql.Timestamp.valueOf((String) null);
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage() + " " + sql.canRead(Transforming.class.getModule()));
        }

        ClassFileTransformer library = new Replacer("java/util/Optional", "Optional.empty", "Optional.EMPTY");
        instrumentation.addTransformer(library, true);
        instrumentation.retransformClasses(java.util.Optional.class);
        System.out.println(java.util.Optional.empty());
        instrumentation.removeTransformer(library);
        instrumentation.retransformClasses(java.util.Optional.class);
        System.out.println(java.util.Optional.empty());
    }
}

class Word {
    static String get() {
        return "<--->";
    }
}

class Broken {}
