import java.io.Closeable;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;

/** Prints what each step gives or throws, without what differs between runs. */
public class Steps {
    interface Step { Object run() throws Exception; }

    private static String scratch = "no scratch folder";

    static Path scratch() throws Exception {
        Path folder = Files.createTempDirectory("steps").toRealPath();
        scratch = folder.toString();
        return folder;
    }

    /** The command that runs a program on the same virtual machine as this one. */
    static List<String> sameMachine(String... args) {
        var command = new ArrayList<>(List.of(ProcessHandle.current().info().command().get(), "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(args));
        return command;
    }

    static ByteBuffer text(String s) { return ByteBuffer.wrap(s.getBytes()); }

    static void show(String name, Step step) {
        String result;
        try {
            result = String.valueOf(step.run());
        } catch (Exception e) {
            result = e.toString();
        }
        System.out.println(name + ": " + result.replace(scratch, "DIR").replace("Socket is closed", "Socket closed"));
    }

    /** Starts a step that blocks. Its outcome must not depend on whether it has blocked yet when this returns. */
    private static Thread start(String name, Step step) throws Exception {
        Thread thread = new Thread(() -> show(name, step));
        thread.start();
        Thread.sleep(150);
        return thread;
    }

    static void interrupt(String name, Step step) throws Exception {
        Thread thread = start(name, step);
        thread.interrupt();
        thread.join();
    }

    static void closeDuring(String name, Closeable socket, Step step) throws Exception {
        Thread thread = start(name, step);
        socket.close();
        thread.join();
    }
}
