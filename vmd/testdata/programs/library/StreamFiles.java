import java.io.*;
import java.nio.file.*;
import java.util.*;

/** java.io's files and streams, and how they fail. */
public class StreamFiles extends Steps {
    static File dir;

    public static void main(String[] args) throws Exception {
        dir = scratch().toFile();
        File file = new File(dir, "a b.bin"), missing = new File(dir, "no/such");
        streams(file);
        randomAccess(file);
        names(file, missing);
        show("open missing", () -> new FileInputStream(missing));
        show("open directory", () -> new FileInputStream(dir));
        show("write directory", () -> new FileOutputStream(dir));
        show("below a file", () -> new RandomAccessFile(new File(file, "x"), "rw"));
        show("long name", () -> new File(dir, "n".repeat(300)).createNewFile());
        show("disk full", () -> { try (var out = new FileOutputStream("/dev/full")) { out.write(new byte[10]); } return "written"; });
        show("console", System::console);
        show("descriptors left open", () -> {
            int before = new File("/proc/self/fd").list().length;
            for (int i = 0; i < 200; i++) {
                new FileInputStream(file).close();
                dir.list();
                try { new FileInputStream(dir); } catch (FileNotFoundException expected) { }
            }
            return (new File("/proc/self/fd").list().length - before) / 100;
        });
        for (File f : dir.listFiles()) f.delete();
        show("removed", dir::delete);
    }

    static void streams(File file) throws Exception {
        byte[] data = new byte[3_000_000];
        new Random(1).nextBytes(data);
        try (var out = new FileOutputStream(file)) { out.write(7); out.write(data, 1, data.length - 1); out.getFD().sync(); }
        try (var out = new FileOutputStream(file, true)) { out.write(0x1ff); show("append position", () -> out.getChannel().position()); }
        var in = new FileInputStream(file);
        show("first", () -> in.read() + " " + in.available() + " " + in.skip(9) + " " + in.skip(-5));
        show("one large read", () -> in.read(new byte[1_000_000]));
        show("bounds", () -> in.read(new byte[4], 3, 2));
        show("null", () -> in.read(null, 0, 1));
        show("rest", () -> Arrays.hashCode(in.readAllBytes()) + " " + in.read() + " " + in.read(new byte[1]) + " " + in.read(new byte[0]));
        show("past the end", () -> in.skip(10) + " " + in.available());
        show("before the start", () -> in.skip(-9_000_000));
        in.close();
        show("closed read", in::read);
        show("closed available", in::available);
        show("closed sync", () -> { in.getFD().sync(); return "synced"; });
        show("proc file", () -> { try (var stat = new FileInputStream("/proc/self/stat")) { return stat.readAllBytes().length > 0; } });
    }

    static void randomAccess(File file) throws Exception {
        try (var raf = new RandomAccessFile(file, "rwd")) {
            raf.seek(100);
            raf.setLength(50);
            show("shrunk", () -> raf.length() + " " + raf.getFilePointer());
            raf.writeLong(42);
            raf.writeBytes("text");
            raf.setLength(1000);
            show("grown", () -> raf.length() + " " + raf.getFilePointer());
            raf.seek(50);
            show("read back", raf::readLong);
        }
        try (var raf = new RandomAccessFile(file, "r")) {
            show("write to read-only", () -> { raf.write(1); return "written"; });
            show("truncate read-only", () -> { raf.setLength(1); return "truncated"; });
        }
    }

    static void names(File file, File missing) throws Exception {
        File other = new File(dir, "other"), sub = new File(dir, "sub");
        show("create", () -> other.createNewFile() + " " + other.createNewFile() + " " + sub.mkdir() + " " + sub.mkdir());
        show("create missing", missing::createNewFile);
        show("kinds", () -> List.of(file.isFile(), file.isDirectory(), sub.isDirectory(), missing.exists(), file.length(), missing.length()));
        show("time", () -> file.setLastModified(1_234_567_890_123L) + " " + file.lastModified() + " " + missing.lastModified());
        show("modes", () -> List.of(file.canExecute(), file.setExecutable(true, false), file.canExecute(), file.setReadable(false, false),
            file.setReadable(true), other.setReadOnly(), missing.setWritable(true), new TreeSet<>(Files.getPosixFilePermissions(file.toPath()))));
        show("rename", () -> other.renameTo(new File(dir, "renamed")) + " " + other.renameTo(file));
        show("list", () -> new TreeSet<>(List.of(dir.list())) + " " + file.list() + " " + sub.list().length);
        show("space", () -> (dir.getTotalSpace() >= dir.getUsableSpace() && dir.getFreeSpace() > 0) + " " + missing.getTotalSpace());
        show("delete", () -> dir.delete() + " " + missing.delete());
        Files.createSymbolicLink(new File(dir, "link").toPath(), Path.of("sub"));
        Files.createSymbolicLink(new File(dir, "loop").toPath(), Path.of("loop"));
        for (String name : List.of("link/../link/./x/../y", "no/../sub", "a b.bin/x/..", "loop", "loop/x", "link/.")) {
            show("canonical " + name, () -> new File(dir, name).getCanonicalPath());
        }
        show("canonical root", () -> new File("/../no such/..").getCanonicalPath());
    }
}
