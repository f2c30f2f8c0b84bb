<PokerGame name="Deuces wild">
  <Description>
    Limit five-card draw in which every two is wild.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>6</MaxPlayers>
  <WildCards>2</WildCards>
  <SmallBlind>5</SmallBlind>
  <BigBlind>10</BigBlind>
  <MinBet>10</MinBet>
  <BigBet>20</BigBet>
  <Betting limit="fixed" betcap="4"/>
  <Sequences>
    <Sequence type="blinds"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="player" count="5"/>
    <Sequence type="bet"/>
    <Sequence type="discard" street="Draw" redealcardtype="player" ifshort="reshuffle"/>
    <Sequence type="bet" minbet="BigBet"/>
  </Sequences>
</PokerGame>
