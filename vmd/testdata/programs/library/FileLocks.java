import static java.nio.file.StandardOpenOption.*;

import java.nio.channels.FileChannel;
import java.nio.file.*;

/** Locks that another process holds: refused, waited for, and given up on an interrupt. */
public class FileLocks extends Steps {
    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            FileChannel held = FileChannel.open(Path.of(args[0]), WRITE);
            held.lock(0, 10, false);
            System.out.println();
            System.in.read();
            held.close();
            return;
        }
        Path file = Files.createTempFile("locks", null);
        Process holder = new ProcessBuilder(sameMachine("FileLocks", file.toString())).start();
        holder.getInputStream().read();
        try (var channel = FileChannel.open(file, READ, WRITE); var doomed = FileChannel.open(file, WRITE)) {
            show("held", () -> channel.tryLock() + " " + channel.tryLock(5, 1, true));
            interrupt("interrupted", doomed::lock);
            show("beside", () -> channel.tryLock(10, 5, false).isValid());
            closeDuring("released", holder.getOutputStream(), () -> channel.lock(0, 10, true).isShared());
        }
        show("holder", holder::waitFor);
        Files.delete(file);
    }
}
