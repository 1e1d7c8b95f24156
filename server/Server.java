import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.neo4j.configuration.connectors.BoltConnector;
import org.neo4j.configuration.helpers.SocketAddress;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;

/** Runs Neo4j on the loopback address, with no Docker. Arguments: data directory, port, settings file. */
public class Server {
    public static void main(String[] arguments) throws Exception {
        var password = System.getenv().getOrDefault("NEO4J_PASSWORD", "");
        if (password.length() < 8) {
            System.err.println("Set NEO4J_PASSWORD, in the environment or in .env, to 8 characters or more.");
            System.exit(1);
        }
        var home = Path.of(arguments[0]).toAbsolutePath();
        var address = new SocketAddress("127.0.0.1", Integer.parseInt(arguments[1]));
        var service = new DatabaseManagementServiceBuilder(home)
                .loadPropertiesFromFile(Path.of(arguments[2]))
                .setConfig(BoltConnector.listen_address, address)
                .setConfig(BoltConnector.advertised_address, address)
                .build();
        Runtime.getRuntime().addShutdownHook(new Thread(service::shutdown));
        // As in Docker, the password is set at the first start only.
        var marker = home.resolve("password-set");
        if (!Files.exists(marker)) {
            service.database("system").executeTransactionally(
                    "ALTER USER neo4j SET PASSWORD $password CHANGE NOT REQUIRED", Map.of("password", password));
            Files.createFile(marker);
        }
        System.out.println("Neo4j is ready at neo4j://" + address + ". Ctrl-C stops it.");
        Thread.currentThread().join();
    }
}
