import java.io.*;
import java.net.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;

/** What each way of opening says when descriptors have run out, and that all work again afterwards. */
public class OutOfDescriptors extends Steps {
    static void open(String name, Step step) { show(name, () -> { ((AutoCloseable) step.run()).close(); return "opened"; }); }

    static void openEach() {
        open("stream", () -> new FileInputStream("/dev/null"));
        open("channel", () -> FileChannel.open(Path.of("/dev/null")));
        open("directory", () -> Files.newDirectoryStream(Path.of("/")));
        open("socket", () -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        open("selector", Selector::open);
        open("watcher", () -> FileSystems.getDefault().newWatchService());
        show("list", () -> new File("/").list() != null);
    }

    public static void main(String[] args) throws Exception {
        openEach();
        new ProcessBuilder("prlimit", "--nofile=100", "--pid", String.valueOf(ProcessHandle.current().pid())).start().waitFor();
        List<Closeable> hoard = new ArrayList<>();
        Step fill = () -> { while (true) hoard.add(new FileInputStream("/dev/null")); };
        Thread.sleep(300); // the ended process's pipes are closed in the background
        show("hoard", fill);
        openEach();
        for (Closeable each : hoard) each.close();
        openEach();
    }
}
