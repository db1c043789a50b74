import java.io.*;
import java.net.*;
import java.util.*;

/** Attaches jdb to Debuggee, and prints the session. The arguments are the command that starts a VM. */
public class Jdb {
    static final String SCRIPT = """
        stop in Debuggee.cue
        cont
        where
        up
        locals
        dump point
        step up
        step
        next
        next
        stepi
        set a = 40
        print a + b
        eval point.x() + "text".length()
        watch Debuggee$Point.x
        cont
        unwatch Debuggee$Point.x
        threadlocks
        lock this
        catch caught java.lang.ArithmeticException
        cont
        ignore caught java.lang.ArithmeticException
        next
        where
        pop
        step
        locals
        methods Debuggee$Point
        class Debuggee$Point
        threads main
        clear Debuggee.cue
        """;

    public static void main(String[] command) throws Exception {
        Process child = start(command, "server=y,address=0");
        Process jdb = null;
        try {
            String greeting = child.inputReader().readLine();
            int port = Integer.parseInt(greeting.replaceAll("\\D", ""));
            System.out.println(greeting.replaceAll("\\d+", "PORT"));
            try (var taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
                Process second = start(command, "server=y,address=127.0.0.1:" + taken.getLocalPort());
                System.out.println(second.inputReader().readLine() + ", exit status " + second.waitFor());
            }
            String program = System.getProperty("java.home") + "/bin/jdb";
            jdb = new ProcessBuilder(program, "-J-XX:TieredStopAtLevel=1", "-attach", "127.0.0.1:" + port).redirectErrorStream(true).start();
            untilPrompt(jdb);
            for (String line : SCRIPT.lines().toList()) {
                jdb.outputWriter().append(line + "\n").flush();
                System.out.println("$ " + line + "\n" + untilPrompt(jdb));
            }
            jdb.destroyForcibly();
            child.inputReader().lines().filter(line -> !line.startsWith("Listening")).forEach(System.out::println);
            System.out.println("exit status " + child.waitFor());
        } finally {
            child.destroyForcibly();
            if (jdb != null) {
                jdb.destroyForcibly();
            }
        }
    }

    static Process start(String[] command, String options) throws IOException {
        List<String> line = new ArrayList<>(List.of(command));
        line.add("-agentlib:jdwp=transport=dt_socket," + options);
        line.addAll(List.of("-cp", System.getProperty("java.class.path"), "Debuggee", "steps"));
        return new ProcessBuilder(line).redirectErrorStream(true).start();
    }

    /** Leaves out the prompts of a running program, which race with its events, and the numbers of objects. */
    static String untilPrompt(Process jdb) throws IOException {
        StringBuilder text = new StringBuilder();
        while (!text.toString().endsWith("main[1] ") && !text.toString().endsWith("main[2] ")) {
            int c = jdb.getInputStream().read();
            if (c < 0) {
                throw new EOFException(text.toString());
            }
            text.append((char) c);
        }
        return text.toString().replace("> ", "").replaceAll("id=\\d+|@\\p{XDigit}+|(?<=\\))(0x\\p{XDigit}+|\\d+) +", "#").strip();
    }
}
