import java.lang.management.ManagementFactory;

/** Has a method compiled, one given up and one refused, and then runs tools. */
public class Counted {
    static int guessing(int x) { return x < 0 ? -x : x + 1; }
    static int last(int x) { return x * 3; }

    public static void main(String[] args) throws Exception {
        int sum = 0;
        for (int i = 0; i < 2000; i++) sum += guessing(i);
        sum += guessing(-1);
        for (int i = 0; i < 2000; i++) sum += Large.sum(i);
        for (int i = 0; i < 2000; i++) sum += last(i);
        System.out.println("pid " + ProcessHandle.current().pid() + " sum " + sum);
        Tool.run(args);
        var bean = ManagementFactory.getCompilationMXBean();
        System.out.println("bean " + (bean == null ? null : bean.getName() + " " + (bean.getTotalCompilationTime() >= 0)));
        for (String line : java.nio.file.Files.readAllLines(java.nio.file.Path.of("/proc/self/maps"))) System.out.println("map " + line);
    }
}
