import java.lang.instrument.ClassDefinition;
import java.util.Arrays;

/** What HotSpot refuses, with its errors. A refusal changes none of the classes in the call. */
public class Refused {
    public static void main(String[] args) {
        Class<?>[] versions = {
            ShapeB.class, ShapeC.class, ShapeD.class, ShapeE.class, ShapeF.class, ShapeG.class, ShapeH.class,
            ShapeI.class, ShapeJ.class, ShapeK.class,
        };
        for (Class<?> version : versions) {
            attempt(version.getName(), Agent.as(ShapeA.class, version));
        }
        byte[] good = Agent.bytesOf(ShapeA.class);
        attempt("name", new ClassDefinition(ShapeA.class, Agent.bytesOf(ShapeB.class)));
        attempt("truncated", new ClassDefinition(ShapeA.class, Arrays.copyOf(good, 40)));
        attempt("version", patched(good, 7, 120));
        attempt("unverifiable", patched(good, Agent.codeOf(good, "value()I"), 1));
        attempt("record", Agent.as(PairA.class, PairB.class));
        attempt("sealed", Agent.as(SealA.class, SealB.class));
        attempt("array", new ClassDefinition(int[].class, good));
        Runnable hidden = () -> {};
        for (Class<?> c : new Class<?>[] {int.class, int[].class, hidden.getClass(), Object.class, SealA.class}) {
            System.out.println(Agent.instrumentation.isModifiableClass(c));
        }
        attempt("native", Agent.as(ShapeA.class, ShapeL.class));
        attempt("bytecode again", Agent.as(ShapeA.class, ShapeA.class));
    }

    static ClassDefinition patched(byte[] file, int at, int value) {
        byte[] copy = file.clone();
        copy[at] = (byte) value;
        return new ClassDefinition(ShapeA.class, copy);
    }

    static void attempt(String what, ClassDefinition definition) {
        try {
            Agent.instrumentation.redefineClasses(Agent.as(OtherA.class, OtherB.class), definition);
            System.out.print(what + ": accepted");
        } catch (Exception | Error e) {
            System.out.print(what + ": " + e);
        }
        try {
            System.out.println(", " + OtherA.value() + " " + ShapeA.value());
        } catch (UnsatisfiedLinkError e) {
            System.out.println(", " + e);
        }
    }
}

class OtherA { static int value() { return 1; } }
class OtherB { static int value() { return 2; } }

class ShapeA { int a, b; static int value() { return 1; } }
class ShapeB { int a; static int value() { return 2; } }
class ShapeC { int b, a; static int value() { return 2; } }
class ShapeD { volatile int a, b; static int value() { return 2; } }
class ShapeE { int a, b; }
class ShapeF { int a, b; static int value() { return 2; } private static void more() {} }
class ShapeG { int a, b; static synchronized int value() { return 2; } }
final class ShapeH { int a, b; static int value() { return 2; } }
class ShapeI extends OtherA { int a, b; static int value() { return 2; } }
class ShapeJ implements Cloneable { int a, b; static int value() { return 2; } }
class ShapeK { int a, b; static int value() { return 2; } class Member {} }
class ShapeL { int a, b; static native int value(); }

record PairA(int a, int b) {}
record PairB(int b, int a) {}

interface SealA {}
sealed interface SealB {}
final class Permitted implements SealB {}
