import java.nio.file.Files;
import java.nio.file.Path;

/** Prints the limit on open files of the process, and of a child. */
public class Limit {
    public static void main(String[] args) throws Exception {
        Files.lines(Path.of("/proc/self/limits")).filter(line -> line.contains("open files")).forEach(System.out::println);
        new ProcessBuilder("sh", "-c", "ulimit -n").inheritIO().start().waitFor();
    }
}
