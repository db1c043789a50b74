import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;

/** Hot code reads and writes a mapping whose file has shrunk. */
public class Truncated {
    static int progress;

    static long read(MappedByteBuffer buffer) {
        long sum = 0;
        for (int page = 0; page < 4; progress = ++page) sum += buffer.getLong(page << 12);
        return sum;
    }

    static void write(MappedByteBuffer buffer) {
        for (int page = 0; page < 4; progress = ++page) buffer.putInt(page << 12, page);
    }

    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            MappedByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4 << 12);
            for (int i = 0; i < 5000; i++) {
                write(buffer);
                read(buffer);
            }
            file.setLength(2 << 12);
            for (Runnable access : new Runnable[] {() -> read(buffer), () -> write(buffer)}) {
                try {
                    access.run();
                } catch (InternalError e) {
                    System.out.println("InternalError at page " + progress);
                }
            }
        }
    }
}
