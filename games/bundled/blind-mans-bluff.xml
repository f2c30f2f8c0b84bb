<PokerGame name="Blind man's bluff">
  <Description>
    One card each, held to the forehead: you see every card but your own.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>10</MaxPlayers>
  <Ante>5</Ante>
  <MinBet>10</MinBet>
  <MaxBet>50</MaxBet>
  <Betting limit="spread" betcap="4"/>
  <Sequences>
    <Sequence type="ante" call="no"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="opponents"/>
    <Sequence type="bet"/>
  </Sequences>
</PokerGame>
