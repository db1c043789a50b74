import java.nio.charset.StandardCharsets;

/** Prints the Adler-32 checksum of its argument, which checksum.c works out. */
public class Checksum {
    static {
        System.loadLibrary("checksum");
    }

    static native long adler32(byte[] data);

    /** C calls this back. */
    static long join(int high, int low) {
        return (long) high << 16 | low;
    }

    public static long of(String text) {
        return adler32(text.getBytes(StandardCharsets.UTF_8));
    }

    public static void main(String[] args) {
        System.out.println(of(args[0]));
    }
}
