import jakarta.servlet.http.*;
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.sql.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.logging.*;
import org.apache.catalina.Context;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.h2.jdbcx.JdbcConnectionPool;

/**
 * Tomcat in front of an H2 database in a file, with the agent Stamper, the C library of Checksum, and a second web
 * application. It prints its port, and serves until its input ends. What it keeps is bounded, so whatever grows is the
 * VM's. Arguments: the number of accounts, and the folder of that application.
 */
public class Shop extends HttpServlet {
    static JdbcConnectionPool pool;
    static Context catalogue;

    /** Each use loads this class anew, for the collector to unload. */
    public static class Plugin implements LongUnaryOperator {
        @Override public long applyAsLong(long n) {
            long sum = 0;
            for (long i = 1; i <= n; i++) sum += i;
            return sum;
        }
    }

    @Override protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        ToIntFunction<String> number = name -> Integer.parseInt(request.getParameter(name));
        response.setContentType("text/html; charset=UTF-8");
        try {
            response.getWriter().print(switch (request.getPathInfo()) {
                case "/transfer" -> transfer(number.applyAsInt("from"), number.applyAsInt("to"), number.applyAsInt("amount"));
                case "/richest" -> onNewThread(() -> richest(number.applyAsInt("from"), number.applyAsInt("to")));
                case "/page" -> page(request.getSession(), request.getParameter("text"), number.applyAsInt("rows"));
                case "/plugin" -> plugin(number.applyAsInt("n"));
                case "/checksum" -> Checksum.of(request.getParameter("text").repeat(number.applyAsInt("times")));
                case "/stamp" -> Stamper.Label.text();
                case "/restamp" -> restamp();
                case "/redeploy" -> redeploy();
                default -> throw new FileNotFoundException(request.getPathInfo());
            });
        } catch (Exception e) {
            throw new IOException(e);
        }
    }

    static String transfer(int from, int to, int amount) throws SQLException {
        try (Connection db = pool.getConnection();
             PreparedStatement add = db.prepareStatement("SELECT balance FROM FINAL TABLE (UPDATE account SET balance = balance + ? WHERE id = ?)")) {
            db.setAutoCommit(false);
            try {
                String balances = add(add, to, amount) + " " + add(add, from, -amount);
                db.commit();
                return balances;
            } catch (SQLIntegrityConstraintViolationException overdrawn) {
                db.rollback();
                return "overdrawn";
            }
        }
    }

    static long add(PreparedStatement add, int account, int amount) throws SQLException {
        add.setInt(1, amount);
        add.setInt(2, account);
        try (ResultSet row = add.executeQuery()) {
            row.next();
            return row.getLong(1);
        }
    }

    static String richest(int from, int to) throws SQLException {
        try (Connection db = pool.getConnection();
             PreparedStatement query = db.prepareStatement("SELECT name, balance, SUM(balance) OVER () FROM account"
                 + " JOIN owner USING (id) WHERE account.id BETWEEN ? AND ? ORDER BY balance DESC, account.id LIMIT 1")) {
            query.setInt(1, from);
            query.setInt(2, to);
            try (ResultSet row = query.executeQuery()) {
                row.next();
                return row.getString(1) + " " + row.getLong(2) + " " + row.getLong(3);
            }
        }
    }

    static String onNewThread(Callable<String> work) throws Exception {
        FutureTask<String> task = new FutureTask<>(work);
        new Thread(task, "report").start();
        return task.get();
    }

    static String page(HttpSession session, String text, int rows) {
        int visits = (Integer) Objects.requireNonNullElse(session.getAttribute("visits"), 0) + 1;
        session.setAttribute("visits", visits);
        return String.format("<li>%s, visit %d</li>\n", text, visits).repeat(rows);
    }

    static long plugin(int n) throws Exception {
        URL classes = Shop.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            return ((LongUnaryOperator) loader.loadClass("Shop$Plugin").getConstructor().newInstance()).applyAsLong(n);
        }
    }

    static String restamp() throws Exception {
        Stamper.restamp(Shop.class);
        return Stamper.Label.text();
    }

    static String redeploy() {
        catalogue.reload();
        return catalogue.getStateName();
    }

    static void deployCatalogue(Tomcat tomcat, String folder) {
        catalogue = tomcat.addContext("/catalogue", folder);
        catalogue.addLifecycleListener(event -> {
            if (event.getType().equals(Lifecycle.CONFIGURE_START_EVENT) && catalogue.findChild("catalogue") == null) {
                Tomcat.addServlet(catalogue, "catalogue", "Catalogue").addMapping("/*");
            }
        });
    }

    public static void main(String[] args) throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        pool = JdbcConnectionPool.create("jdbc:h2:./shop;RETENTION_TIME=1000", "", "");
        try (Connection db = pool.getConnection(); Statement s = db.createStatement()) {
            s.execute("CREATE TABLE owner (id INT PRIMARY KEY, name VARCHAR) AS SELECT X, 'owner' || X FROM SYSTEM_RANGE(0, " + args[0] + " - 1)");
            s.execute("CREATE TABLE account (id INT PRIMARY KEY REFERENCES owner, balance BIGINT CHECK balance >= 0) AS SELECT id, 1000 FROM owner");
            s.execute("CREATE INDEX ON account (balance)");
        }
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(Path.of("tomcat").toAbsolutePath().toString());
        tomcat.setPort(0);
        Connector connector = tomcat.getConnector();
        connector.setProperty("address", "127.0.0.1");
        connector.setProperty("compression", "on");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "shop", new Shop()).addMapping("/*");
        deployCatalogue(tomcat, args[1]);
        tomcat.start();
        System.out.println(connector.getLocalPort());
        System.in.readAllBytes();
        tomcat.stop();
        tomcat.destroy();
        pool.dispose();
    }
}
