import java.io.IOException;

record Sample<T>(T value) implements Cloneable {
    static final long LIMIT = 1L << 40;

    @Deprecated(since = "1") @SafeVarargs
    final Object run(final int n, T... rest) throws IOException {
        if (n < 0) throw new IOException();
        return new Object() {};
    }
}
