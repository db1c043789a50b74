import static java.lang.foreign.MemoryLayout.*;
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.*;

/** Each way in which an argument or a result travels, down and up. */
public class Arguments {
    static final MethodHandle SCALE = C.function("scale",
        FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT, JAVA_FLOAT, JAVA_LONG, JAVA_DOUBLE, JAVA_INT, JAVA_INT, JAVA_DOUBLE));
    static final MethodHandle INCREMENT = C.function("increment", C.UNARY);
    static final Arena ARENA = Arena.ofAuto();
    static final Random RANDOM = new Random(1);
    static final List<MemoryLayout> MANY = new ArrayList<>();
    static final List<Object> VALUES = new ArrayList<>();

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < 5; i++) {
            MANY.addAll(List.of(JAVA_INT, JAVA_DOUBLE, JAVA_LONG, JAVA_FLOAT));
            VALUES.addAll(List.of(-i - 1, i + 0.5, -(5L << 32) + i, i - 0.25f));
        }
        scalars();
        struct("bytes3", sequenceLayout(3, JAVA_BYTE));
        struct("bytes13", sequenceLayout(13, JAVA_BYTE));
        struct("float1", JAVA_FLOAT);
        struct("floats3", JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT);
        struct("longs2", JAVA_LONG, JAVA_LONG);
        struct("doubles2", JAVA_DOUBLE, JAVA_DOUBLE);
        struct("doubles4", JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE);
        struct("longDouble", JAVA_LONG, JAVA_DOUBLE);
        struct("doubleInts", JAVA_DOUBLE, JAVA_INT, JAVA_FLOAT);
        struct("longs9", sequenceLayout(9, JAVA_LONG));
        variadic(0);
        variadic(11);
        errno();
        hot();
    }

    static void scalars() throws Throwable {
        C.function("empty", FunctionDescriptor.ofVoid()).invokeExact();
        MethodHandle narrow = C.function("narrow", FunctionDescriptor.of(JAVA_BYTE, JAVA_BYTE, JAVA_SHORT, JAVA_CHAR, JAVA_BOOLEAN));
        System.out.println("narrow " + (byte) narrow.invokeExact((byte) -3, (short) -300, '\uff00', true));
        FunctionDescriptor many = FunctionDescriptor.of(JAVA_DOUBLE, MANY.toArray(MemoryLayout[]::new));
        MethodHandle down = C.function("many", many);
        System.out.println("many " + down.invokeWithArguments(VALUES));
        System.out.println("many, up and down again " + through("many_back", many, down, VALUES));
    }

    /** Calls a function that passes the values on to target, and returns its result. */
    static Object through(String name, FunctionDescriptor type, MethodHandle target, List<Object> values) throws Throwable {
        List<Object> all = new ArrayList<>(values);
        all.add(0, C.LINKER.upcallStub(target, type, ARENA));
        if (type.returnLayout().get() instanceof GroupLayout) all.add(0, ARENA);
        return C.function(name, type.insertArgumentLayouts(0, ADDRESS)).invokeWithArguments(all);
    }

    static MemorySegment doubled(MemorySegment struct) {
        for (int i = 0; i < struct.byteSize(); i++) struct.set(JAVA_BYTE, i, (byte) (2 * struct.get(JAVA_BYTE, i)));
        return struct;
    }

    static void struct(String name, MemoryLayout... fields) throws Throwable {
        StructLayout layout = structLayout(fields);
        MemorySegment value = ARENA.allocate(layout);
        for (int i = 0; i < value.byteSize(); i++) value.set(JAVA_BYTE, i, (byte) RANDOM.nextInt(60));
        System.out.println(name + " " + C.function(name + "_hash", FunctionDescriptor.of(JAVA_LONG, layout)).invoke(value));

        FunctionDescriptor early = FunctionDescriptor.of(layout, layout);
        MethodHandle doubled = MethodHandles.lookup().findStatic(Arguments.class, "doubled", early.toMethodType());
        show(through(name + "_early", early, doubled, List.of(value)));

        FunctionDescriptor late = early.insertArgumentLayouts(0, MANY.toArray(MemoryLayout[]::new));
        List<Object> values = new ArrayList<>(VALUES);
        values.add(value);
        List<Class<?>> skipped = late.toMethodType().parameterList().subList(0, MANY.size());
        show(through(name + "_late", late, MethodHandles.dropArguments(doubled, 0, skipped), values));
    }

    static void show(Object struct) {
        System.out.println("  " + HexFormat.of().formatHex(((MemorySegment) struct).toArray(JAVA_BYTE)));
    }

    static void variadic(int pairs) throws Throwable {
        FunctionDescriptor type = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT);
        List<Object> values = new ArrayList<>(List.of(pairs));
        for (int i = 0; i < pairs; i++) {
            type = type.appendArgumentLayouts(JAVA_INT, JAVA_DOUBLE);
            values.addAll(List.of(-i, i / 4.0));
        }
        System.out.println("variadic " + C.function("variadic", type, Linker.Option.firstVariadicArg(1)).invokeWithArguments(values));
    }

    static void errno() throws Throwable {
        MethodHandle fail = C.function("fail", C.UNARY, Linker.Option.captureCallState("errno"));
        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        for (int code : new int[] {13, 0, 2}) {
            System.out.println("fail " + (int) fail.invokeExact(state, code) + ", errno " + state.get(JAVA_INT, 0));
        }
    }

    static void hot() throws Throwable {
        MemorySegment back = C.callback(ARENA, x -> String.valueOf(x).length());
        int sum = 0;
        for (int i = 0; i < 30_000; i++) sum = (int) INCREMENT.invokeExact(sum) + C.call(back, i);
        double scaled = 0;
        for (int i = 0; i < 30_000; i++) scaled += (double) SCALE.invokeExact(-i, i / 2f, (long) i << 20, i / 4.0, 3, i, 0.5);
        System.out.println("hot " + sum + " " + scaled);
    }
}
