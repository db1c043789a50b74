import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;

/** File channels and pipes: scattering, transfers, maps, locks and interruption. */
public class FileChannels extends Steps {
    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("channel", null), other = Files.createTempFile("channel", null);
        try (var channel = FileChannel.open(file, READ, WRITE); var target = FileChannel.open(other, WRITE);
             var appender = FileChannel.open(other, APPEND)) {
            show("gather", () -> channel.write(new ByteBuffer[] {text("hello "), text("world")}) + " " + channel.write(text("!"), 20_000));
            show("positions", () -> channel.position() + " " + channel.size() + " " + channel.read(ByteBuffer.allocate(4), 30_000));
            ByteBuffer[] parts = {ByteBuffer.allocate(3), ByteBuffer.allocateDirect(4)};
            show("scatter", () -> channel.position(0).read(parts) + " " + (char) parts[1].get(3));
            show("transfer", () -> channel.transferTo(6, 5, target) + " " + channel.transferTo(0, 5, appender) + " " + Files.readString(other));
            channel.force(true);
            channel.force(false);
            MappedByteBuffer map = channel.map(FileChannel.MapMode.READ_WRITE, 6, 19_000);
            show("map", () -> map.load().isLoaded() + " " + (char) map.get(0));
            map.put(0, (byte) 'W');
            map.force();
            channel.map(FileChannel.MapMode.PRIVATE, 0, 5).put((byte) 'J');
            show("mapped writes", () -> Files.readString(file).substring(0, 11));
            show("truncate", () -> channel.truncate(8).size());
            FileLock lock = channel.lock(0, 4, false);
            show("overlap", () -> channel.tryLock(2, 4, true));
            lock.release();
            show("relock", () -> channel.tryLock().isValid());
        }
        try (var channel = AsynchronousFileChannel.open(file)) {
            show("asynchronous", () -> channel.read(ByteBuffer.allocate(20), 2).get());
        }
        show("disk full", () -> { try (var full = FileChannel.open(Path.of("/dev/full"), WRITE)) { return full.write(text("x")); } });
        pipes();

        Files.delete(other);
        new ProcessBuilder("mkfifo", other.toString()).start().waitFor();
        try (var fifo = FileChannel.open(other, READ, WRITE)) {
            show("position of a pipe", fifo::position);
            interrupt("interrupted file read", () -> fifo.read(ByteBuffer.allocate(1)));
        }
        Files.delete(other);
        Files.delete(file);
    }

    static void pipes() throws Exception {
        Pipe pipe = Pipe.open();
        pipe.source().configureBlocking(false);
        show("empty pipe", () -> pipe.source().read(ByteBuffer.allocate(1)));
        interrupt("interrupted pipe write", () -> { while (true) pipe.sink().write(ByteBuffer.allocate(4096)); });
        Pipe unread = Pipe.open();
        unread.source().close();
        show("no reader", () -> unread.sink().write(text("x")));
    }
}
