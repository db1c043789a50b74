// Overriding by the rules of old and new class files, invokespecial in interfaces, and which interfaces a class initialises.

import static helpers.Printing.*;

import java.lang.invoke.*;
import java.util.*;

public class Selection extends Linking {
    /** Builds a chain of four classes with a method each, and calls each one's method on the last. */
    static String chain(Random random) throws Throwable {
        Asm[] classes = new Asm[4];
        String text = "", parent = O;
        for (int i = 0; i < classes.length; i++) {
            String name = (random.nextBoolean() ? "a/C" : "b/C") + i;
            int access = new int[] {0, 0, 0, PUBLIC, PROTECTED, PRIVATE}[random.nextInt(6)];
            int version = i == 2 ? 51 : 50 + random.nextInt(2); // HotSpot crashes on some subclasses of an old third class
            Asm a = classes[i] = type(name, parent).version(version).method(access, "m", "()I", returning(i));
            a.method(PUBLIC, "call" + i, "()I", 0x2a, VIRTUAL, a.ref(METHOD, name, "m", "()I"), 0xac);
            text += (parent = name) + ":" + access + ":" + version + " ";
        }
        Asm user = type("T");
        byte[] digits = {0x04};
        for (int i = 0; i < classes.length; i++) digits = Asm.b(digits, 0x10, 10, 0x68, make(user, parent), VIRTUAL, user.ref(METHOD, parent, "call" + i, "()I"), 0x60);
        user.method(PUBLIC_STATIC, "run", "()I", digits, 0xac);
        return text + new Plugin("user", plugin(classes), user).run("T");
    }

    static void strangers(int tag, String owner, String name) throws Throwable {
        Asm guarded = face("Guarded", "Above").method(PRIVATE, "secret", "()I", returning(42));
        guarded.method(PUBLIC_STATIC, "call", "(LGuarded;)I", 0x2a, SPECIAL, guarded.ref(tag, owner, name, "()I"), 0x10, 0, 0x7e, 0xac);
        guarded.method(PUBLIC_STATIC, "pass", "(Ljava/lang/Object;)I", 0x2a, STATIC, guarded.ref(INTERFACE_METHOD, "Guarded", "call", "(LGuarded;)I"), 0xac);
        guarded.method(PUBLIC_STATIC, "handle", "(Ljava/lang/Object;)I", 0x13, guarded.entry(15, 7, guarded.ref(tag, owner, name, "()I")), 0x2a,
            VIRTUAL, guarded.ref(METHOD, "java/lang/invoke/MethodHandle", "invokeExact", "(LGuarded;)I"), 0x10, 0, 0x7e, 0xac);
        Plugin loader = plugin(guarded, face("Above").method(PUBLIC, "inherited", "()I", returning(1)), type("Member", O, "Guarded"), type("Cousin", O, "Above"));
        Object member = loader.link("Member").getConstructor().newInstance(), cousin = loader.link("Cousin").getConstructor().newInstance();
        for (String way : tag == METHOD ? List.of("pass") : List.of("pass", "handle")) {
            MethodHandle call = MethodHandles.publicLookup().findStatic(loader.link("Guarded"), way, MethodType.methodType(int.class, Object.class));
            show(way + " first", () -> (int) call.invokeExact(cousin));
            for (int i = 0; i < 20_000; i++) { int ignored = (int) call.invokeExact(member); }
            for (Object receiver : List.of(member, cousin, new int[0])) show(way + " " + name, () -> (int) call.invokeExact(receiver));
            t(way + " null", () -> (int) call.invokeExact((Object) null));
        }
    }

    static int note(String name) { p("initialised", name); return 0; }
    interface First { int X = note("First") + Child.y; default void first() {} }
    interface Second { int X = note("Second"); default void second() {} }
    static class Parent implements First, Second { static int x = note("Parent"); }
    static class Child extends Parent { static int y = note("Child"); }

    public static void main(String[] args) throws Throwable {
        Random random = new Random(5);
        for (int i = Integer.getInteger("chains", 60); i > 0; i--) p(chain(random));
        strangers(INTERFACE_METHOD, "Guarded", "secret");
        strangers(INTERFACE_METHOD, "Above", "inherited");
        strangers(METHOD, O, "hashCode");
        p(Parent.x);
    }
}
