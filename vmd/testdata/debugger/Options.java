import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/** Tries the options of the debugging agent, and prints what they do. The arguments are the command that starts a VM. */
public class Options {
    static String[] command;
    static Process child;

    /** The program that is debugged. It goes on once its input ends. */
    public static class Program {
        public static void main(String[] args) throws Exception {
            System.out.println("running");
            if (args[0].equals("wait")) {
                System.in.read();
            }
            try {
                Integer.parseInt(args[0]);
            } catch (NumberFormatException e) {
                System.out.println("caught");
            }
            if (args[0].equals("fail")) {
                throw new IllegalStateException();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        command = args;
        try {
            refusals();
            listening();
            onExceptions();
            if (Runtime.version().feature() <= 21) {
                onCommand();
            }
        } finally {
            child.destroyForcibly();
        }
    }

    static void refusals() throws Exception {
        for (String options : List.of("help", "nonsense=y", "transport=dt_socket", "transport=none,server=y",
            "transport=dt_socket,server=y,onuncaught=y", "transport=dt_socket,server=y,address=0,timeout=1")) {
            start("-agentlib:jdwp=" + options, "1");
            finish();
        }
        try (var taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            start("-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:" + taken.getLocalPort(), "1");
            finish();
        }
    }

    static void listening() throws Exception {
        start("-Xrunjdwp:transport=dt_socket,server=y,suspend=n,quiet=y,mutf8=y,strict=y", "1");
        finish();

        serve("suspend=n,allow=127.0.0.1", "wait");
        int port = port();
        System.out.println(child.inputReader().readLine() + ", on loopback alone: " + isOnLoopbackAlone(port));
        for (int round = 0; round < 2; round++) {
            VirtualMachine vm = attach(port);
            vm.suspend();
            System.out.println(vm.allThreads().stream().anyMatch(thread -> thread.name().equals("main")));
            vm.dispose();
            port = port();
        }
        finish();
    }

    static boolean isOnLoopbackAlone(int port) throws IOException {
        List<String> addresses = new ArrayList<>();
        for (String table : List.of("/proc/net/tcp", "/proc/net/tcp6")) {
            for (String line : Files.exists(Path.of(table)) ? Files.readAllLines(Path.of(table)) : List.<String>of()) {
                String[] fields = line.strip().split(" +");
                if (fields[1].endsWith(":%04X".formatted(port)) && fields[3].equals("0A")) {
                    addresses.add(fields[1]);
                }
            }
        }
        return !addresses.isEmpty() && addresses.stream().allMatch(a -> a.matches(".*0100007F:.*|0{24}01000000:.*"));
    }

    static void onExceptions() throws Exception {
        for (String option : List.of("onthrow=java.lang.NumberFormatException", "onuncaught=y")) {
            serve(option + ",launch=/bin/echo", "fail");
            VirtualMachine vm = attach(port());
            ExceptionEvent event = (ExceptionEvent) vm.eventQueue().remove(60_000).eventIterator().next();
            System.out.println(event.exception().type().name() + " " + event.thread().frames() + " to " + event.catchLocation());
            end(vm);
        }
    }

    static void onCommand() throws Exception {
        serve("onjcmd=y,suspend=n", "wait");
        System.out.println(child.inputReader().readLine());
        String jcmd = System.getProperty("java.home") + "/bin/jcmd";
        Process tool = new ProcessBuilder(jcmd, "" + child.pid(), "VM.start_java_debugging").start();
        tool.inputReader().lines().skip(1).forEach(System.out::println);
        end(attach(port()));
    }

    static void end(VirtualMachine vm) throws Exception {
        vm.exit(3);
        child.waitFor();
        finish();
    }

    static void serve(String options, String argument) throws IOException {
        start("-agentlib:jdwp=transport=dt_socket,server=y,address=0," + options, argument);
    }

    static void start(String option, String argument) throws IOException {
        System.out.println("== " + option.replaceAll(":\\d+", ":PORT"));
        List<String> line = new ArrayList<>(List.of(command));
        line.addAll(List.of(option, "-cp", System.getProperty("java.class.path"), Program.class.getName(), argument));
        child = new ProcessBuilder(line).redirectErrorStream(true).start();
    }

    static int port() throws IOException {
        for (String line; (line = child.inputReader().readLine()) != null; System.out.println(line)) {
            if (line.startsWith("Listening") || line.startsWith("dt_socket")) { // the second is from launch=
                return Integer.parseInt(line.replaceAll("\\D", ""));
            }
        }
        throw new EOFException();
    }

    static VirtualMachine attach(int port) throws Exception {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
            .filter(c -> c.transport().name().equals("dt_socket")).findFirst().orElseThrow();
        var options = connector.defaultArguments();
        options.get("hostname").setValue("127.0.0.1");
        options.get("port").setValue("" + port);
        return connector.attach(options);
    }

    /** Leaves out the lines with ports, which race with the program's, and a crash report. */
    static void finish() throws Exception {
        child.getOutputStream().close();
        StringWriter output = new StringWriter();
        child.inputReader().transferTo(output);
        output.toString().replaceAll("(Listening for .*|dt_socket \\d+)\n", "").lines()
            .takeWhile(line -> !line.startsWith("FATAL ERROR")).forEach(System.out::println);
        System.out.println("exit status " + child.waitFor());
    }
}
