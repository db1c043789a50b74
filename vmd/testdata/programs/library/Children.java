import java.io.*;
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.*;

/** Starting, feeding, inspecting and ending processes. */
public class Children extends Steps {
    static Path dir;

    static String output(ProcessBuilder builder) throws Exception {
        Process process = builder.start();
        process.getOutputStream().close();
        return (new String(process.getInputStream().readAllBytes()) + "| " + new String(process.getErrorStream().readAllBytes())
            + "| " + process.waitFor()).replace('\n', ' ');
    }

    static ProcessBuilder shell(String script) { return new ProcessBuilder("sh", "-c", script); }

    public static void main(String[] args) throws Exception {
        dir = scratch();
        Path script = Files.writeString(dir.resolve("script"), "echo no interpreter line \"$1\"\n"), log = dir.resolve("log");
        show("streams", () -> output(shell("echo out; echo err >&2; exit 3")));
        show("merged", () -> output(shell("echo out; echo err >&2").redirectErrorStream(true)));
        show("arguments", () -> output(new ProcessBuilder("printf", "[%s]", "", "a b", "")));
        show("directory", () -> output(new ProcessBuilder("pwd").directory(dir.toFile())));
        show("environment", () -> { var env = new ProcessBuilder("env"); env.environment().clear(); env.environment().put("A", "b=c"); return output(env); });
        show("no environment", () -> { var env = new ProcessBuilder("env"); env.environment().clear(); return output(env); });
        show("inherited environment", () -> output(shell("echo $PATH")).startsWith(System.getenv("PATH")));
        show("descriptors", () -> { try (var open = new FileInputStream(script.toFile())) { return output(shell("ls /proc/$$/fd")); } });
        show("files", () -> output(new ProcessBuilder("cat").redirectInput(script.toFile()).redirectOutput(log.toFile())) + Files.readString(log).trim());
        show("pipeline", () -> new String(ProcessBuilder.startPipeline(List.of(shell("printf abc"), shell("tr a-z A-Z"))).get(1).getInputStream().readAllBytes()));
        show("signal", () -> output(shell("kill -USR1 $$")));
        show("missing", () -> output(new ProcessBuilder("no-such-program")));
        show("missing directory", () -> output(shell("true").directory(log.resolveSibling("none").toFile())));
        show("not executable", () -> output(new ProcessBuilder(script.toString())));
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        show("bare script", () -> output(new ProcessBuilder("./script", "argument").directory(dir.toFile())));
        handles();
        show("descriptors left open", () -> {
            int before = new File("/proc/self/fd").list().length;
            for (int i = 0; i < 50; i++) {
                try { new ProcessBuilder("/no/such/program").start(); } catch (IOException expected) { }
            }
            return (new File("/proc/self/fd").list().length - before) / 25;
        });
        for (Path path : List.of(script, log, dir)) Files.delete(path);
    }

    static void handles() throws Exception {
        for (boolean forcibly : new boolean[] {false, true}) {
            Process cat = new ProcessBuilder("cat", "-u", "-").start();
            cat.getOutputStream().write('x');
            cat.getOutputStream().flush();
            ProcessHandle self = ProcessHandle.current(), handle = cat.toHandle();
            show("echo", () -> cat.getInputStream().read());
            ProcessHandle.Info info = handle.info();
            show("info", () -> List.of(info.command(), info.commandLine(), List.of(info.arguments().get()), info.user(), info.totalCpuDuration().isPresent(),
                Math.abs(info.startInstant().get().toEpochMilli() - System.currentTimeMillis()) < 600_000));
            show("family", () -> List.of(handle.parent().get().equals(self), self.children().anyMatch(handle::equals),
                self.descendants().anyMatch(handle::equals), ProcessHandle.allProcesses().anyMatch(self::equals)));
            show("destroy", () -> (forcibly ? handle.destroyForcibly() : handle.destroy()) + " " + cat.onExit().get().exitValue());
            show("gone", () -> handle.isAlive() + " " + ProcessHandle.of(cat.pid()) + " " + handle.destroy() + " " + handle.info());
        }
    }
}
