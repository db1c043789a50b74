import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.file.Path;
import java.util.function.IntUnaryOperator;

/** The functions of sample.c. It uses only what the preview in 21 and the final API share. */
class C {
    static final Linker LINKER = Linker.nativeLinker();
    static final Path FILE = Path.of(System.getProperty("sample"));
    static final SymbolLookup SAMPLE = SymbolLookup.libraryLookup(FILE, Arena.global());
    static final FunctionDescriptor UNARY = FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT);
    static final MethodHandle CALL = function("call", UNARY.insertArgumentLayouts(0, ValueLayout.ADDRESS));

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(SAMPLE.find(name).orElseThrow(), type, options);
    }

    static MemorySegment callback(Arena arena, IntUnaryOperator body) throws ReflectiveOperationException {
        MethodHandle apply = MethodHandles.lookup().findVirtual(IntUnaryOperator.class, "applyAsInt", UNARY.toMethodType());
        return LINKER.upcallStub(apply.bindTo(body), UNARY, arena);
    }

    static int call(MemorySegment callback, int x) {
        try {
            return (int) CALL.invokeExact(callback, x);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
